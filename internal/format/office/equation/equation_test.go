package equation

import (
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/format/office/officetest"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// runs expands «x» to a run of text.
var runs = strings.NewReplacer("«", "<r><t>", "»", "</t></r>")

var equations = map[string]string{
	`1\frac{1}{2}`:        `«1»<f><num>«1»</num><den>«2»</den></f>`,
	`({{n}\atop{k}})`:     `<d><e><f><fPr><type val="noBar"/></fPr><num>«n»</num><den>«k»</den></f></e></d>`,
	`5×10^{-6}`:           `«5×»<sSup><e>«10»</e><sup>«-6»</sup></sSup>`,
	`{a+b}_{1}^{2}`:       `<sSubSup><e>«a+b»</e><sub>«1»</sub><sup>«2»</sup></sSubSup>`,
	`{}_{6}^{14}C`:        `<sPre><sub>«6»</sub><sup>«14»</sup><e>«C»</e></sPre>`,
	`\sqrt[3]{8}\sqrt{2}`: `<rad><deg>«3»</deg><e>«8»</e></rad><rad><radPr><degHide/></radPr><deg>«9»</deg><e>«2»</e></rad>`,
	`\sum_{1}^{9}{k}`:     `<nary><naryPr><chr val="∑"/></naryPr><sub>«1»</sub><sup>«9»</sup><e>«k»</e></nary>`,
	`\int{x}`:             `<nary><sub/><sup/><e>«x»</e></nary>`,
	`\{1|2`:               `<d><dPr><begChr val="{"/><endChr val=""/></dPr><e>«1»</e><e>«2»</e></d>`,
	`\sin{x}`:             `<func><fName>«sin»</fName><e>«x»</e></func>`,
	`sin x`:               "«sin\u2061x»",
	`\lim_{n→0}`:          `<limLow><e>«lim»</e><lim>«n→0»</lim></limLow>`,
	`0.\overline{3}`:      `«0.»<bar><barPr><pos val="top"/></barPr><e>«3»</e></bar>`,
	`\hat{x}`:             `<acc><e>«x»</e></acc>`,
	`\underbrace{x}`:      `<groupChr><e>«x»</e></groupChr>`,
	`\cancel{2}`:          `<borderBox><borderBoxPr><strikeH/></borderBoxPr><e>«2»</e></borderBox>`,
	`\phantom{0}5\%`:      `<phant><phantPr><show val="0"/></phantPr><e>«0»</e></phant>«5%»`,
	`x=3`:                 `«x=»<del>«2»</del><ins>«3»</ins>`,

	`\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}`: `<m><mr><e>«1»</e><e>«2»</e></mr><mr><e>«3»</e><e>«4»</e></mr></m>`,
	`\begin{aligned}x=1 \\ 2y=4\end{aligned}`:  `<eqArr><e>«x=1»</e><e>«2y=4»</e></eqArr>`,
}

func TestStructureIsKept(t *testing.T) {
	for want, xml := range equations {
		testkit.Equal(t, Markdown(officetest.Tree(t, "<oMath>"+runs.Replace(xml)+"</oMath>")), "$"+want+"$")
	}
}

func TestDisplayedEquationsHaveALineEach(t *testing.T) {
	root := officetest.Tree(t, runs.Replace("<oMathPara><oMath>«x=1»</oMath><oMath>«2=y»</oMath></oMathPara>"))
	testkit.Equal(t, Markdown(root), "$$x=1$$\n$$2=y$$")
}

func FuzzMarkdown(f *testing.F) {
	for _, xml := range equations {
		f.Add(runs.Replace(xml))
	}
	unescaped := strings.NewReplacer(`\\`, "", `\{`, "", `\}`, "")
	f.Fuzz(func(t *testing.T, xml string) {
		root := officetest.Files{"a": "<oMath>" + xml + "</oMath>"}.Open(t).Tree("a")
		if root == nil {
			return
		}
		if text := unescaped.Replace(Markdown(root)); strings.Count(text, "{") != strings.Count(text, "}") {
			t.Errorf("braces do not match in %s", text)
		}
	})
}
