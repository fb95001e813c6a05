//toolgen:package reads=protobuf nolint=tool-description,param-description,name-verb
package hybrid

//toolgen:tool
func Paint(*PaintRequest) {}
