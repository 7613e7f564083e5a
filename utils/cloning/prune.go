package cloning

type pruneScratch struct{}
