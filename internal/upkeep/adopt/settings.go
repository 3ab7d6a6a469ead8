package adopt

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"nexus/internal/text/filename"
	"nexus/internal/text/moment"
	"nexus/vault"
)

// This file reads what Obsidian and its plugins are set to.

// settings returns those in a file under .obsidian. A missing one has none.
func settings(snap *vault.Snapshot, file string) gjson.Result {
	data, _ := snap.Read(".obsidian/" + file)
	return gjson.Parse(strings.TrimPrefix(string(data), "\uFEFF"))
}

// folderSet returns the folder that a setting names, as the disk spells it, or "" if the schema could not name it.
func folderSet(snap *vault.Snapshot, setting gjson.Result) string {
	folder, err := snap.Locate(strings.Trim(setting.Str, `/\ `))
	if err != nil || filename.Hidden(folder) || filename.Unportable(folder) != "" {
		return ""
	}
	return folder
}

// templateFoldersSet returns those of Obsidian's own templates and of Templater's.
func templateFoldersSet(snap *vault.Snapshot) (folders []string) {
	for _, setting := range []gjson.Result{
		settings(snap, "templates.json").Get("folder"),
		settings(snap, "plugins/templater-obsidian/data.json").Get("templates_folder"),
	} {
		folder := folderSet(snap, setting)
		isStandard := folder == "ops/templates" // which every vault has
		if folder != "" && len(snap.Under(folder)) > 0 && !isStandard && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// dailyNotesSet returns their folder, and their format unless that is the usual one. Periodic Notes goes first,
// as it does in Obsidian. With no settings, notes at the top that are named for days are Obsidian's daily notes.
func dailyNotesSet(snap *vault.Snapshot) (folder, format string) {
	const usualFormat = "YYYY-MM-DD"
	daily := settings(snap, "plugins/periodic-notes/data.json").Get("daily")
	if !daily.Get("enabled").Bool() {
		daily = settings(snap, "daily-notes.json")
	}
	format = cmp.Or(strings.TrimSpace(daily.Get("format").Str), usualFormat)
	isAtTop := strings.Trim(daily.Get("folder").Str, `/\ `) == ""
	folder = folderSet(snap, daily.Get("folder"))
	if isAtTop && (format != usualFormat || hasDaysAtTop(snap)) {
		folder = top
	}
	switch {
	case folder == "" || !moment.Format(format).NamesADay():
		return "", ""
	case format == usualFormat:
		return folder, ""
	}
	return folder, format
}

func hasDaysAtTop(snap *vault.Snapshot) bool {
	return snap.IsFolder(".obsidian") && slices.ContainsFunc(snap.Files(), func(f *vault.File) bool {
		_, err := time.Parse(time.DateOnly+".md", f.Path)
		return err == nil
	})
}
