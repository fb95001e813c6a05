// Package shippb holds a carrier's messages, as protoc-gen-go writes them from ship.proto.
package shippb

import "errors"

// Validate stands for the method that protoc-gen-validate would write.
func (p *Parcel) Validate() error {
	if p.GetGrams() == 0 {
		return errors.New("grams must be more than 0")
	}
	return nil
}
