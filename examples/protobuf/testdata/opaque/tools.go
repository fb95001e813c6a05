//toolgen:package reads=protobuf
package opaque

// Request has the layout of the opaque API.
type Request struct {
	xxx_hidden_Name string `protobuf:"bytes,1,opt,name=name"`
}

func (*Request) ProtoMessage() {}

//toolgen:tool
func Greet(*Request) {}
