package validator_test

import (
	"fmt"

	"github.com/go-playground/validator/v10"
)

// SignUp has a rule across fields, which only the library can check.
type SignUp struct {
	Email  string `json:"email"`
	Backup string `json:"backup" validate:"nefield=Email"`
}

var validate = validator.New() // for gin's tags, also call SetTagName("binding")

func (s SignUp) Validate() error { return validate.Struct(s) }

func Example_validateMethod() {
	fmt.Println(SignUp{Email: "a@example.com", Backup: "b@example.com"}.Validate())
	fmt.Println(SignUp{Email: "a@example.com", Backup: "a@example.com"}.Validate())
	// Output:
	// <nil>
	// Key: 'SignUp.Backup' Error:Field validation for 'Backup' failed on the 'nefield' tag
}
