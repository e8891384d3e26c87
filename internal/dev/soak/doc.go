// Package soak holds the load and fault tests, which drive real fetchmcp
// processes on loopback. They need Linux, and the soak build tag: run make soak.
package soak
