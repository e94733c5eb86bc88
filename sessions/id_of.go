package sessions

// IDOf returns the ID of a name.
func IDOf(name string) ID { return Hash([]byte(name)) }
