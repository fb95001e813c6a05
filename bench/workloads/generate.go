package workloads

//go:generate go tool toolgen
//toolgen:package nolint=all
