// Tutorial is the agent that docs/tutorial.md builds. It needs no key.
package main
