package unreadoneof

import "github.com/toolgen/toolgen/examples/protobuf/shippb"

//toolgen:tool
func Book(*shippb.BookRequest) {}
