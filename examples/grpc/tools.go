// Package grpc offers the methods of gRPC clients and of a server as tools.
//
//toolgen:package reads=protobuf targets=mcp nolint=param-description
package grpc

//go:generate go tool toolgen

import (
	"context"

	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
)

// Reports whether a service takes requests. The empty name stands for the whole server.
//
//toolgen:tool for=healthpb.HealthClient.Check name=check_health readonly

// Returns one server's counts of calls, by the number that the process gave it.
//
//toolgen:tool for=google.golang.org/grpc/channelz/grpc_channelz_v1.ChannelzClient.GetServer readonly

// Server is a health service that can also be told to turn traffic away.
type Server struct{ *health.Server }

// Drain stops new traffic to a service, and returns the state of each service.
//
//toolgen:tool name=stop_traffic once
func (s Server) Drain(ctx context.Context, req *healthpb.HealthCheckRequest) (map[string]*healthpb.HealthCheckResponse, error) {
	s.SetServingStatus(req.GetService(), healthpb.HealthCheckResponse_NOT_SERVING)
	list, err := s.List(ctx, &healthpb.HealthListRequest{})
	return list.GetStatuses(), err
}
