module github.com/toolgen/toolgen/runtime/mcptool

go 1.26.0

require (
	github.com/modelcontextprotocol/go-sdk v1.0.0
	github.com/toolgen/toolgen v0.0.0-00010101000000-000000000000
)

require (
	github.com/google/jsonschema-go v0.3.0 // indirect
	github.com/yosida95/uritemplate/v3 v3.0.2 // indirect
)

replace github.com/toolgen/toolgen => ../..
