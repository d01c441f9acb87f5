package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestColumnNamesMayHoldCommas(t *testing.T) {
	assert.Equal(t, []string{"theta[0,0]"}, splitColumns("theta[0,0]"))
	assert.Equal(t, []string{"2", "a[0,0]:a[1, 1]", "cov(x,y)", "b"}, splitColumns("2,a[0,0]:a[1, 1],cov(x,y),b"))
}
