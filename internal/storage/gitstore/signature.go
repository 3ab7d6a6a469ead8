package gitstore

import (
	"strconv"
	"strings"
	"time"
)

// signature is who made a commit, and when. The package of go-git that reads
// one would set up OpenPGP's curves at the start of every command.
type signature struct {
	name, email string
	when        time.Time
}

// parseSignature reads "Name <email> 1772431200 +0300", and leaves out the parts that are malformed.
func parseSignature(line string) signature {
	opening := strings.LastIndexByte(line, '<')
	closing := strings.LastIndexByte(line, '>')
	if opening < 0 || closing < opening {
		return signature{}
	}
	return signature{
		name:  strings.Trim(line[:opening], " "),
		email: line[opening+1 : closing],
		when:  parseSignedTime(strings.TrimPrefix(line[closing+1:], " ")),
	}
}

func parseSignedTime(text string) time.Time {
	digits, zone, _ := strings.Cut(text, " ")
	seconds, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return time.Time{}
	}
	when := time.Unix(seconds, 0).UTC()
	hoursAndMinutes, err := strconv.Atoi(zone)
	if err != nil || len(zone) != len("+0300") {
		return when
	}
	minutes := hoursAndMinutes/100*60 + hoursAndMinutes%100
	return when.In(time.FixedZone("", minutes*60))
}
