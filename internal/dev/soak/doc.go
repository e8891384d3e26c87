// Package soak holds the load and fault tests, which drive real fetchmcp
// processes on loopback. They need Linux, and the soak build tag: run make soak.
//
// The three longest run beside each other,
// so that one works while another waits for its server to become idle.
package soak
