package harness

import (
	"io"
	"net"
	"sync"
)

// Proxy passes connections from a loopback listener on to a server, so that a test can cut them.
type Proxy struct {
	listener net.Listener
	mutex    sync.Mutex
	open     []net.Conn
}

// StartProxy serves until Close. target is asked for the server's address at each connection.
func StartProxy(listener net.Listener, target func() string) *Proxy {
	p := &Proxy{listener: listener}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.relay(client, target())
		}
	}()
	return p
}

func (p *Proxy) relay(client net.Conn, target string) {
	defer client.Close()
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	p.mutex.Lock()
	p.open = append(p.open, client, server)
	p.mutex.Unlock()
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client) // either side hanging up ends the relay
	}()
	_, _ = io.Copy(client, server)
}

// Address is where clients connect.
func (p *Proxy) Address() string { return p.listener.Addr().String() }

// Close refuses new connections and cuts the open ones.
func (p *Proxy) Close() {
	_ = p.listener.Close() // it may be closed already, as may the connections
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, conn := range p.open {
		_ = conn.Close()
	}
}
