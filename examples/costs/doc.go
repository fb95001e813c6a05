// Package costs measures the loop against loops written with each SDK alone, on loopback. "make bench" runs it.
package costs
