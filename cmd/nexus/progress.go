package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progressBar draws a bar on a terminal, for a job that takes a noticeable time.
func progressBar() func(job string, done, total int) {
	if !isTerminal(os.Stderr) {
		return nil
	}
	var bar *progressbar.ProgressBar
	return func(job string, done, total int) {
		if bar == nil && total > 20 && done < total {
			bar = progressbar.NewOptions(total,
				progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionSetDescription(job),
				progressbar.OptionShowCount(),
				progressbar.OptionClearOnFinish(),
				progressbar.OptionThrottle(100*time.Millisecond),
			)
		}
		if bar != nil {
			_ = bar.Set(done)
		}
		if done >= total {
			bar = nil
		}
	}
}
