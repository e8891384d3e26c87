package fault

import "github.com/fetchmcp/fetchmcp/internal/errclass"

var classes = map[Kind]errclass.Type{
	Argument: errclass.InvalidParameter,
	Body:     errclass.Body,
	Part:     errclass.Body,
	Limit:    errclass.Limit,
}

// Classify returns err with the type that results give to its kind.
func Classify(err error) *errclass.Error {
	if class, ok := classes[Of(err)]; ok {
		return class.Errorf("%v", err)
	}
	return errclass.Of(err)
}
