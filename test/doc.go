// Package test holds the tests of the whole product: the .ll files in its subfolders, one folder
// for each pass, and the check of the import order.
package test
