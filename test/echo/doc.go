// Package echo tests that package ir hides nothing: it rebuilds modules in a new context, by way of the
// exported queries and the builder alone, and requires the same text.
package echo
