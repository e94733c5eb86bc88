// Package jsonobject writes a JSON object whose keys are only known at run time.
// Unlike a map, it keeps the keys in the order in which they were added.

package summary

import "encoding/json"

// Object is the members of a JSON object, in order.
type Object []Member

// Member is a key and any value that encoding/json can write.
type Member struct {
	Key   string
	Value any
}

// Add appends a member.
func (o *Object) Add(key string, value any) {
	*o = append(*o, Member{key, value})
}

// MarshalJSON writes the members in order.
func (o Object) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, member := range o {
		key, err := json.Marshal(member.Key)
		if err != nil {
			return nil, err
		}
		value, err := json.Marshal(member.Value)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, key...)
		text = append(text, ':')
		text = append(text, value...)
	}
	return append(text, '}'), nil
}
