// Package bench measures toolgen beside other libraries. Run "make bench".
package bench
