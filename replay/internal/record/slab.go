package record

import "reflect"

// slab allocates entries and their bodies a page at a time. Mixed with short-lived
// values, they would keep the memory around them from being used again.
type slab[T Request | Result] struct{ free []entryWithBody[T] }

type entryWithBody[T Request | Result] struct {
	entry Entry
	body  T
}

// allocate returns a new entry and a new body, which lie side by side.
func (s *slab[T]) allocate() (*Entry, *T) {
	const pageBytes = 8<<10 - 8 // The allocator needs eight for its header.
	if len(s.free) == 0 {
		s.free = make([]entryWithBody[T], pageBytes/reflect.TypeFor[entryWithBody[T]]().Size())
	}
	next := &s.free[0]
	s.free = s.free[1:]
	return &next.entry, &next.body
}
