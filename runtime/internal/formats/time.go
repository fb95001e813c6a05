package formats

import "time"

const dateLength = len("2006-01-02")

// DateTime parses RFC 3339. time.Parse would accept a one-digit hour, and
// refuse a lower-case T and a leap second.
func DateTime(s string) (time.Time, bool) {
	if len(s) <= dateLength || (s[dateLength] != 'T' && s[dateLength] != 't') {
		return time.Time{}, false
	}
	day, ok := Date(s[:dateLength])
	c, clockOK := parseClock(s[dateLength+1:])
	if !ok || !clockOK {
		return time.Time{}, false
	}
	t := day.Add(c.sinceMidnight - c.offset)
	if c.offset != 0 {
		t = t.In(time.FixedZone("", int(c.offset/time.Second)))
	}
	return t, true
}

// Date parses a day, as midnight in UTC.
func Date(s string) (time.Time, bool) {
	if len(s) != dateLength || s[4] != '-' || s[7] != '-' {
		return time.Time{}, false
	}
	century, year, month, day := twoDigits(s), twoDigits(s[2:]), twoDigits(s[5:]), twoDigits(s[8:])
	if century == notDigits || year == notDigits || month < 1 || month > 12 || day < 1 || day > 31 {
		return time.Time{}, false
	}
	t := time.Date(century*100+year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	// time.Date carries a day that the month lacks into the next month.
	return t, day <= 28 || t.Day() == day
}

type clock struct{ sinceMidnight, offset time.Duration }

func parseClock(s string) (clock, bool) {
	if len(s) < len("15:04:05Z") || s[2] != ':' || s[5] != ':' {
		return clock{}, false
	}
	hour, minute, second := twoDigits(s), twoDigits(s[3:]), twoDigits(s[6:])
	fraction, zone := parseFraction(s[8:])
	offset, ok := parseZone(zone)
	minutes := time.Duration(hour*60+minute) * time.Minute
	const day = 24 * time.Hour
	// A leap second comes only after 23:59:59 in UTC.
	leapSecond := second == 60 && (minutes-offset+day)%day == day-time.Minute
	ok = ok && hour <= 23 && minute <= 59 && (second <= 59 || leapSecond)
	return clock{minutes + time.Duration(second)*time.Second + fraction, offset}, ok
}

func parseFraction(s string) (fraction time.Duration, rest string) {
	if len(s) < 2 || s[0] != '.' || !isDigit(s[1]) {
		return 0, s
	}
	i := 1
	unit := time.Second
	for ; i < len(s) && isDigit(s[i]); i++ {
		unit /= 10
		fraction += time.Duration(s[i]-'0') * unit
	}
	return fraction, s[i:]
}

func parseZone(s string) (time.Duration, bool) {
	if s == "Z" || s == "z" {
		return 0, true
	}
	if len(s) != len("+07:00") || s[0] != '+' && s[0] != '-' || s[3] != ':' {
		return 0, false
	}
	hour, minute := twoDigits(s[1:]), twoDigits(s[4:])
	offset := time.Duration(hour*60+minute) * time.Minute
	if s[0] == '-' {
		offset = -offset
	}
	return offset, hour <= 23 && minute <= 59
}

// notDigits is what twoDigits returns for other text. It is too large for a
// month, day, hour, minute or second, so their range checks refuse it.
const notDigits = 100

func twoDigits(s string) int {
	if !isDigit(s[0]) || !isDigit(s[1]) {
		return notDigits
	}
	return int(s[0]-'0')*10 + int(s[1]-'0')
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
