// Package protobuf offers handlers that take protobuf messages as they are.
// They stand in for a carrier, and read only a few fields.
//
//toolgen:package reads=protobuf targets=gemini,mcp nolint=unused-param
package protobuf

//go:generate go tool toolgen

import (
	"context"
	"fmt"

	"github.com/toolgen/toolgen/examples/protobuf/legacypb"
	"github.com/toolgen/toolgen/examples/protobuf/shippb"
)

// BookShipment books a carrier for the parcels of an order. Use it once the order is packed.
//
//toolgen:tool
func BookShipment(_ context.Context, req *shippb.BookRequest) (string, error) {
	return fmt.Sprintf("booked %d parcels of order %d at %s", len(req.GetParcels()), req.GetOrderId(), req.GetSpeed()), nil
}

// AmendShipments changes shipments that are booked. Use it before they are collected.
//
//toolgen:tool
func AmendShipments(_ context.Context, req *shippb.AmendRequest) (string, error) {
	return fmt.Sprintf("changed %v of %d shipments", req.GetUpdateMask().GetPaths(), len(req.GetShipmentIds())), nil
}

// TraceParcel lists the places where a parcel was scanned. Use it when a customer asks where one is.
//
//toolgen:tool
func TraceParcel(_ context.Context, req *legacypb.TraceRequest) (string, error) {
	return req.GetTrackingNumber() + " has not been scanned yet", nil
}
