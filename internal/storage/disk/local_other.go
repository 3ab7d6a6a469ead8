//go:build !linux

package disk

import "os"

// folderStamp believes no folder's stamp here, so each is read every time.
func folderStamp(*os.File) (stamp Stamp, isTelling bool) { return Stamp{}, false }

// MapUntilExit maps nothing here.
func MapUntilExit(string) []byte { return nil }
