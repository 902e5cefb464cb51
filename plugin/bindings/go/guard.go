package osfilter

import "sync"

// A guard keeps an object of the library's from being updated or freed while it is read.
type guard struct {
	mutex  sync.RWMutex
	isOpen bool
}

// rlock takes the read lock, unless it returns false.
func (g *guard) rlock() bool {
	g.mutex.RLock()
	isOpen := g.isOpen
	if !isOpen {
		g.mutex.RUnlock()
	}
	return isOpen
}

func (g *guard) exclusively(change func() error) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if !g.isOpen {
		return ErrClosed
	}
	return change()
}

func (g *guard) close(free func()) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.isOpen {
		free()
		g.isOpen = false
	}
}

// A nil object counts as closed.
func (p *Pod) rlockIfOpen() bool    { return p != nil && p.rlock() }
func (n *Nodes) rlockIfOpen() bool  { return n != nil && n.rlock() }
func (s *Images) rlockIfOpen() bool { return s != nil && s.rlock() }
