// Package layers has the test that the project's imports point down.
package layers
