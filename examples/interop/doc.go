// Package interop checks toolgen's output with programs that it did not write:
// the providers' SDKs, XGrammar and the MCP inspector. Run "make interop".
package interop
