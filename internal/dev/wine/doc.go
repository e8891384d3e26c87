// Package wine tries the Windows build on what differs between systems. Its tests are
// Windows programs too. They need the wine build tag: run make wine.
package wine
