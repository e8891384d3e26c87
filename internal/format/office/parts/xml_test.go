package parts

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestATreeHasALimitOfElements(t *testing.T) {
	read := func(children string) error {
		b := builder{archive: &Archive{}, decoder: newDecoder(strings.NewReader("<a>" + children + "</a>")), nodes: maxNodes - 2}
		_, err := b.decoder.Token()
		testkit.Must(t, err)
		_, err = b.element(xml.StartElement{Name: xml.Name{Local: "a"}}, 1)
		return err
	}
	testkit.Must(t, read("<b/>"))
	testkit.Fails(t, read("<b/><b/>"), "limit of 2000000 XML elements")
}
