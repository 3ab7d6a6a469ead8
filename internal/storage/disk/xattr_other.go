//go:build unix && !linux && !darwin

package disk

func copyExtendedAttributes(_, _ string) {}
