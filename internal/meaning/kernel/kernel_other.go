//go:build purego || !(amd64 || arm64)

package kernel

func fastest() kernels { return plain }
