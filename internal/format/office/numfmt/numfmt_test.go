package numfmt

import (
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

var values = []struct{ code, stored, text, number string }{
	{"General", "1.1000000000000001", "1.1", "1.1"},
	{"General", "0.30000000000000004", "0.30000000000000004", "0.30000000000000004"},
	{"General", "12345678901234567890", "12345678901234567890", "12345678901234567890"},
	{"General", "9007199254740993", "9007199254740993", "9007199254740993"},
	{"General", "1.234567890123456E+15", "1234567890123456", "1234567890123456"},
	{"General", "0.12345678901234567891", "0.12345678901234567891", "0.12345678901234567891"},
	{"General", "1E-3", "0.001", "0.001"},
	{"General", "-0", "0", "0"},
	{"General", "NaN", "NaN", ""},
	{"0.00E+00", "6.02E+23", "6.02e+23", "6.02e+23"},
	{"0", "2.718", "2.718", "2.718"},
	{"0%", "7.0000000000000007E-2", "7%", "0.07"},
	{"0.0%", "-1.2345", "-123.45%", "-1.2345"},
	{`0"%"`, "7", "7%", "7"},
	{`"$"#,##0.00_);[Red]\("$"#,##0.00\)`, "-1234.5", "-$1234.5", "-1234.5"},
	{`#,##0.00\ [$€-407]`, "4.5", "4.5 €", "4.5"},
	{`#,##0.00 "Cr";#,##0.00 "Dr"`, "-5", "-5 Dr", "-5"},
	{`#,##0.00 "Cr";#,##0.00 "Dr"`, "0", "0 Cr", "0"},
	{`▲0.0%;▼0.0%;0%`, "-0.05", "▼5%", "-0.05"},
	{`▲0;▼-0`, "-5", "▼-5", "-5"},
	{`0;"over-due (net) "0`, "-5", "over-due (net) 5", "-5"},
	{`0;"Q1 loss "(0)`, "-5", "Q1 loss -5", "-5"},
	{`▲0.0%;▼0.0%;0%`, "0.05", "▲5%", "0.05"},
	{`▲0.0%;▼0.0%;0%`, "0", "0%", "0"},
	{`[Blue][>0]"up "0;[Red][<0]"down "0;0`, "-5", "down 5", "-5"},
	{`"EUR "0;[Red]"EUR "0`, "-5", "-EUR 5", "-5"},
	{`0;[Red]$0`, "-5", "-$5", "-5"},
	{`0.0%;(0.0%)`, "-0.05", "-5%", "-0.05"},
	{`0 "kg";0-;@`, "-5", "-5", "-5"},
	{`0 "kg";@`, "-5", "-5 kg", "-5"},
	{`_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_);_(@_)`, "-5", "-$5", "-5"},
	{`0;;`, "-5", "-5", "-5"},
	{`0.0,,"M"`, "2500000", "2500000", "2500000"},
	{`0 "days"`, "3", "3 days", "3"},
	{`[>999]0,"k";0`, "5", "5", "5"},
	{"[Red]0.0", "5", "5", "5"},
	{"00000", "501", "00501", ""},
	{`000\-0000`, "123456789", "12345-6789", ""},
	{"00000", "1.5", "1.5", "1.5"},
	{"d/m/yy", "46027", "2026-01-05", ""},
	{"[$-409]mmmm", "46027.5", "2026-01-05T12:00:00", ""},
	{"yyyy-mm-dd hh:mm", "46027", "2026-01-05T00:00:00", ""},
	{"yyyy-mm-dd", "46027.99999999999", "2026-01-06", ""},
	{"yyyy-mm-dd", "59", "1900-02-28", ""},
	{"yyyy-mm-dd", "61", "1900-03-01", ""},
	{"yyyy-mm-dd", "0", "0", "0"},
	{"yyyy-mm-dd", "20260105", "20260105", "20260105"},
	{"h:mm AM/PM", "0.75", "18:00:00", ""},
	{"mm:ss.0", "1.7361111111111111E-5", "00:00:01.500", ""},
	{"[h]:mm", "1.5", "36:00:00", ""},
	{"[h]:mm", "-0.25", "-06:00:00", ""},
}

func TestApply(t *testing.T) {
	for _, c := range values {
		if got, want := Parse(c.code).Apply(c.stored, Epoch1900), (Value{c.text, c.number}); got != want {
			t.Errorf("%s as %s is %+v, want %+v", c.stored, c.code, got, want)
		}
	}
}

func TestBuiltin(t *testing.T) {
	for id, want := range map[int]string{
		0: "100.5", 4: "100.5", 10: "10050%", 14: "1904-04-10T12:00:00", 31: "1904-04-10T12:00:00", 46: "2412:00:00", 49: "100.5",
	} {
		testkit.Equal(t, Builtin(id).Apply("100.5", Epoch1904).Text, want)
	}
}

func TestANumberKeepsItsValue(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		want := rapid.Float64Range(-1e300, 1e300).Draw(t, "number")
		got, err := strconv.ParseFloat(Parse("0.0").Apply(strconv.FormatFloat(want, 'G', 17, 64), Epoch1900).Number, 64)
		testkit.Must(t, err)
		testkit.Equal(t, got, want)
	})
}

func TestATimeKeepsItsSecond(t *testing.T) {
	const unixEpoch, day = 25569, 86400
	testkit.Property(t, func(t *rapid.T) {
		seconds := rapid.Int64Range(-2e9, 2e11).Draw(t, "seconds")
		stored := strconv.FormatFloat(unixEpoch+float64(seconds)/day, 'G', 17, 64)
		testkit.Equal(t, Builtin(22).Apply(stored, Epoch1900).Text, time.Unix(seconds, 0).UTC().Format("2006-01-02T15:04:05"))
	})
}

func FuzzApply(f *testing.F) {
	for _, c := range values {
		f.Add(c.code, c.stored)
	}
	f.Fuzz(func(t *testing.T, code, stored string) {
		number := Parse(code).Apply(stored, Epoch1900).Number
		if number == "" {
			return
		}
		if !jsonx.Valid(number) {
			t.Fatalf("%q is not JSON", number)
		}
		got, _ := strconv.ParseFloat(number, 64)
		if want, err := strconv.ParseFloat(stored, 64); err == nil {
			testkit.Equal(t, got, want)
		}
	})
}
