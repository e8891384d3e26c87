package layout

import (
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestTables(t *testing.T) {
	for name, test := range map[string]struct{ picture, want string }{
		"empty cells keep their places": {`
			Date   Item      Out     In
			3 May  Leaves    40.00
			       Market            75.00
			5 May  Cups      15.00`,
			"Date|Item|Out|In\n3 May|Leaves|40.00|\n|Market||75.00\n5 May|Cups|15.00|"},
		"a page with no titles": {`
			3 May  Leaves    40.00          960.00
			4 May  Market           75.00  1035.00
			5 May  Cups      15.00         1020.00`,
			"||||\n3 May|Leaves|40.00||960.00\n4 May|Market||75.00|1035.00\n5 May|Cups|15.00||1020.00"},
		"a page with no titles, whose debits come first": {`
			3 May  Leaves    40.00           960.00
			4 May  Cups      15.00           945.00
			5 May  Market           75.00   1020.00`,
			"||||\n3 May|Leaves|40.00||960.00\n4 May|Cups|15.00||945.00\n5 May|Market||75.00|1020.00"},
		"a cell that wraps": {`
			Date   Item               Out
			3 May  Card payment to    40.00
			       Leaves Ltd
			4 May  Cups               15.00
			5 May  Standing order     12.00
			       for the shop`,
			"Date|Item|Out\n3 May|Card payment to Leaves Ltd|40.00\n4 May|Cups|15.00\n5 May|Standing order for the shop|12.00"},
		"a name that wraps": {`
			Cost             2023   2024
			Rent               10     11
			Heating and
			lighting            4      5
			Wages              20     22`,
			"Cost|2023|2024\nRent|10|11\nHeating and lighting|4|5\nWages|20|22"},
		"groups of rows": {`
			Cost       2023   2024
			Fixed:
			Rent         10     11
			Other:
			Tea           4      5`,
			"Cost|2023|2024\nFixed:||\nRent|10|11\nOther:||\nTea|4|5"},
		"titles to the left of their figures": {`
			Tea      Kg            Pots
			Assam            12            3
			Ceylon            7           14
			Oolong            1            9`,
			"Tea|Kg|Pots\nAssam|12|3\nCeylon|7|14\nOolong|1|9"},
		"few figures, far from their titles": {`
			Date    Item    Out          In
			3 May   Rent         500
			4 May   Pay                       9
			5 May   Tea          400`,
			"Date|Item|Out|In\n3 May|Rent|500|\n4 May|Pay||9\n5 May|Tea|400|"},
		"a name that a hyphen breaks": {`
			Solvent    Kg   Cans
			pure n-    4    1
			heptane
			water      5    2`,
			"Solvent|Kg|Cans\npure n-heptane|4|1\nwater|5|2"},
		"a title over two columns": {`
			          Sold in the year
			Tea       Spring    Autumn
			Assam     12        3
			Ceylon    7         14`,
			"|Sold in the year|\nTea|Spring|Autumn\nAssam|12|3\nCeylon|7|14"},
		"signs of currency apart from their sums": {`
			Cost       2023       2024
			Rent    $    10    $    11
			Tea           4          5
			All     $    14    $    16`,
			"Cost|2023|2024\nRent|$ 10|$ 11\nTea|4|5\nAll|$ 14|$ 16"},
		"leaders": {`
			Tea                  Kg   Pots
			Assam ..........     12      3
			Ceylon .........      7     14`,
			"Tea|Kg|Pots\nAssam|12|3\nCeylon|7|14"},
		"numbered rows": {`
			No   Tea       Cups
			1    Assam     10
			2    Ceylon    20
			3    Oolong    30
			4    Sencha    40`,
			"No|Tea|Cups\n1|Assam|10\n2|Ceylon|20\n3|Oolong|30\n4|Sencha|40"},
		"words alone": {`
			Tea       Country
			Assam     India
			Sencha    Japan`,
			"Tea|Country\nAssam|India\nSencha|Japan"},
		"two, one after the other": {`
			Tea       Kg
			Assam     12
			Ceylon    7

			Year   Pots   Cups
			2023   4      9
			2024   5      11`,
			"Tea|Kg\nAssam|12\nCeylon|7\nYear|Pots|Cups\n2023|4|9\n2024|5|11"},
		"between paragraphs": {`
			These are the teas that we sold in the last year:
			Tea       Kg    Pots
			Assam     12    3
			Ceylon    7     14
			No other tea was sold in the shop or on the stall.`,
			"These are the teas that we sold in the last year:\nTea|Kg|Pots\nAssam|12|3\nCeylon|7|14\nNo other tea was sold in the shop or on the stall."},
		"a grid with tall and wide cells": {`
			-------------------------------
			|        |       Sold         |
			          ---------------------
			| Tea    | Spring  | Autumn   |
			-------------------------------
			| Assam  | Good    | Poor but |
			|        | Early   | Rising   |
			-------------------------------
			| Sencha |         | Fair     |
			-------------------------------`,
			"|Sold|\nTea|Spring|Autumn\nAssam|Good Early|Poor but Rising\nSencha||Fair"},
		"a grid with no rules between its rows": {`
			--------------------
			| Tea    | Country |
			--------------------
			| Assam  | India   |
			| chai   | India   |
			| Keemun | China   |
			--------------------`,
			"Tea|Country\nAssam|India\nchai|India\nKeemun|China"},
		"a grid with a rule only after each day": {`
			---------------------------------
			| Date  | Item    | Out  | In   |
			---------------------------------
			| 3 May | Leaves  | 40   |      |
			|       | market  |      | 75   |
			---------------------------------
			| 4 May | Cups    | 15   |      |
			---------------------------------`,
			"Date|Item|Out|In\n3 May|Leaves|40|\n|market||75\n4 May|Cups|15|"},
		"upright rules only between the titles": {`
			-----------------------
			| Tea   | Kg   | Pots |
			-----------------------
			  Assam   12     3
			  Ceylon  7      14`,
			"Tea|Kg|Pots\nAssam|12|3\nCeylon|7|14"},
		"a code that wraps, and sums that end in a minus": {`
			Tea      Ref    Sum
			Assam    AX-    40.00-
			         484
			Ceylon   B7     15.00-
			                12.00`,
			"Tea|Ref|Sum\nAssam|AX-484|40.00-\nCeylon|B7|15.00-\n||12.00"},
		"a last row with only a name": {`
			Tea      Kg   Pots
			Assam    12   3
			Ceylon   7    14
			Oolong
			Source: us`,
			"Tea|Kg|Pots\nAssam|12|3\nCeylon|7|14\nOolong||\nSource: us"},
		"names with no title, and a title to the left of its figures": {`
			         Kg          Pots
			Assam         12     3
			Ceylon         7     14
			Oolong         1     9`,
			"|Kg|Pots\nAssam|12|3\nCeylon|7|14\nOolong|1|9"},
		"a name in the middle of a tall cell": {`
			---------------------
			| Tea    | Use      |
			---------------------
			|        | Morning  |
			|        |          |
			| Assam  | Evening  |
			---------------------
			| Sencha | Noon     |
			---------------------`,
			"Tea|Use\nAssam|Morning Evening\nSencha|Noon"},
		"a name in the middle of the rows that it spans": {`
			------------------------
			| Tea    | Cup    | Kg |
			------------------------
			| Sencha | Small  | 1  |
			------------------------
			|        | Small  | 2  |
			          --------------
			| Assam  | Medium | 3  |
			          --------------
			|        | Large  | 4  |
			------------------------`,
			"Tea|Cup|Kg\nSencha|Small|1\nAssam|Small|2\n|Medium|3\n|Large|4"},
		"a grid with a title in its frame": {`
			--------------------
			| Teas of the year |
			--------------------
			| Tea    | Kg      |
			--------------------
			| Assam  | 12      |
			--------------------`,
			"Teas of the year\nTea|Kg\nAssam|12"},
	} {
		t.Run(name, func(t *testing.T) { testkit.Equal(t, show(Blocks(pictured(test.picture))), test.want) })
	}
}

func TestWhatIsNoTable(t *testing.T) {
	for name, picture := range map[string]string{
		"two columns of prose": `
			The leaves are picked in the early     Firing stops the change and dries
			morning and laid out on long racks     the leaf so that it keeps for years
			where they wither until the evening    in a tin that shuts out the light`,
		"narrow columns of prose": `
			The leaves are     long racks where    Firing stops the
			picked in the      they wither until   change and dries
			morning and laid   the evening comes   the leaf well`,
		"prose on each side of a rule": `
			---------------------------------------------------------------------------
			| The leaves are picked in the early  | Firing stops the change and dries |
			| morning and laid out on long racks  | the leaf so that it keeps for age |
			| where they wither until the evening | in a tin that shuts out the light |
			---------------------------------------------------------------------------`,
		"a list": `
			1.   Boil
			2.   Steep
			3.   Pour`,
		"definitions": `
			flush    the young leaves of one season of growth
			tip      the bud at the end of a shoot of the bush
			dust     what is left at the bottom of the sieve`,
		"labels": `
			Name:     Ada
			Town:     Bath
			Age:      36`,
		"contents": `
			1   Picking ..........   3
			2   Firing ...........   9
			3   Storing ..........  14`,
		"formulas": `
			a = b + c        (1)
			d = a - e        (2)
			f = 2d           (3)`,
		"a header and a footer": `
			A manual of tea          Page 4`,
	} {
		t.Run(name, func(t *testing.T) { testkit.Lacks(t, show(Blocks(pictured(picture))), "|") })
	}
}

const prose = "the leaves are picked in the early morning\n"

func TestATableEndsAtABoldLineIfWhatFollowsIsNoPartOfIt(t *testing.T) {
	c := new(canvas).picture(regular, 50, 100, "Name   Role    City\nAda    Cook    Bath\nBo             Oslo")
	c.draw(bold, 50, 146, "Prose")
	c.picture(regular, 50, 164, strings.Repeat("the leaves are picked in the morning     firing stops the change and dries\n", 4))
	testkit.Has(t, show(Blocks(c.Page)), "Name|Role|City\nAda|Cook|Bath\nBo||Oslo\nProse\n")
}

func TestATableBesideAColumnOfProse(t *testing.T) {
	c := new(canvas).picture(regular, 50, 100, strings.Repeat(prose, 9))
	c.picture(regular, 320, 100, "Tea      Kg\nAssam    12\nCeylon   7\nOolong   1\n"+strings.Repeat(prose, 5))
	testkit.Equal(t, show(Blocks(c.Page))+"\n", strings.Repeat(prose, 9)+"Tea|Kg\nAssam|12\nCeylon|7\nOolong|1\n"+strings.Repeat(prose, 5))
}

func TestTheOrderOfDrawingShowsWhoseATallCellIs(t *testing.T) {
	c := new(canvas).picture(regular, 50, 100, "Plan    Has             Price")
	for i, plan := range []string{"Cup", "Pot"} {
		y := float32(112 + 24*i)
		c.draw(regular, 50, y+pitch, plan)
		c.picture(regular, 98, y, "Tea\nMilk")
		c.draw(regular, 194, y+pitch, "5")
	}
	testkit.Equal(t, show(Blocks(c.Page)), "Plan|Has|Price\nCup|Tea Milk|5\nPot|Tea Milk|5")
}

func TestTypewrittenFiguresAreCodeOnlyAmongOtherType(t *testing.T) {
	c := new(canvas).picture(fixed, 50, 100, "Tea      Kg\nAssam    12\nCeylon   7")
	testkit.Equal(t, show(Blocks(c.Page)), "Tea|Kg\nAssam|12\nCeylon|7")
	c.draw(regular, 50, 200, "That is what it prints.")
	testkit.Has(t, show(Blocks(c.Page)), "`Assam ")
}

// spaced draws rows of cells half a line apart.
func spaced(rows ...string) *canvas {
	c := new(canvas)
	for i, row := range rows {
		c.picture(regular, 50, float32(100+15*i), row)
	}
	return c
}

func TestALastRowMayHaveOneCell(t *testing.T) {
	c := spaced("Shire   Town   Kg", "Kent    Deal   4", "Essex   Ware   6", "        Bath")
	testkit.Equal(t, show(Blocks(c.Page)), "Shire|Town|Kg\nKent|Deal|4\nEssex|Ware|6\n|Bath|")
}

func TestFiguresThatAreNoTableKeepTheirColumns(t *testing.T) {
	c := spaced("Out    In", "500", "       900", "40")
	testkit.Equal(t, show(Blocks(c.Page)), "Out     In\n500\n        900\n40")
}

func TestAMarkThatIsDrawnLastDoesNotJoinItsFigure(t *testing.T) {
	for _, rise := range []float32{3, 4} {
		c := spaced("Tea      Kg   Pots", "Assam    12   3", "Ceylon   7    14")
		c.draw(small, 114, 115-rise, "1")
		testkit.Has(t, show(Blocks(c.Page)), "Assam|12^1|3")
	}
}

func TestALineAboveTheTitlesIsNoRow(t *testing.T) {
	c := new(canvas).picture(regular, 50, 82, "Shop 4         Page 1")
	c.picture(regular, 50, 100, "Tea      Kg    Pots\nAssam    12    3\nCeylon   7     14")
	testkit.Has(t, show(Blocks(c.Page)), "Page 1\nTea|Kg|Pots\n")
}
