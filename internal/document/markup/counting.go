package markup

import (
	"strconv"
	"strings"
)

// Counting is how a list labels its items. It is the first label.
type Counting string

// The countings.
const (
	Decimal       Counting = "1"
	LowerLetters  Counting = "a"
	UpperLetters  Counting = "A"
	LowerRoman    Counting = "i"
	UpperRoman    Counting = "I"
	LowerCyrillic Counting = "а"
	UpperCyrillic Counting = "А"
)

// Label returns that of an item. Where the counting has none, it is the number.
func (c Counting) Label(number int) string {
	label := strconv.Itoa(number)
	switch lower := Counting(strings.ToLower(string(c))); {
	case number < 1:
	case lower == LowerLetters && number <= 26:
		label = string(rune('a' + number - 1))
	case lower == LowerCyrillic && number <= 28:
		label = string([]rune("абвгдежзиклмнопрстуфхцчшщэюя")[number-1])
	case lower == LowerRoman && number < 4000:
		label = roman(number)
	}
	if string(c) != strings.ToLower(string(c)) {
		return strings.ToUpper(label)
	}
	return label
}

func roman(number int) (label string) {
	signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
	for i, worth := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		label += strings.Repeat(signs[i], number/worth)
		number %= worth
	}
	return label
}
