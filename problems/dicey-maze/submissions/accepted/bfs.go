// Breadth-first search over (row, column, top, front).
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

type state struct{ row, column, top, front, parent int }

// The four side faces around each top face, each followed by the one to its right.
var rings = []string{"", "23542", "14631", "12651", "15621", "13641", "24532"}

// search returns the route backwards, or nil.
func search(maze *[12][12]int, start state) []state {
	var seen [12][12][7][7]bool
	queue := []state{start}
	for head := 0; head < len(queue); head++ {
		s := queue[head]
		ring := rings[s.top]
		right := int(ring[strings.IndexByte(ring, byte('0'+s.front))+1] - '0')
		for _, next := range [4]state{
			{s.row - 1, s.column, s.front, 7 - s.top, head},
			{s.row, s.column + 1, 7 - right, s.front, head},
			{s.row + 1, s.column, 7 - s.front, s.top, head},
			{s.row, s.column - 1, right, s.front, head},
		} {
			if tile := maze[next.row][next.column]; tile != -1 && tile != s.top {
				continue
			}
			if next.row == start.row && next.column == start.column {
				route := []state{next}
				for at := head; at >= 0; at = queue[at].parent {
					route = append(route, queue[at])
				}
				return route
			}
			if mark := &seen[next.row][next.column][next.top][next.front]; !*mark {
				*mark = true
				queue = append(queue, next)
			}
		}
	}
	return nil
}

func main() {
	words := bufio.NewScanner(os.Stdin)
	words.Split(bufio.ScanWords)
	number := func() int {
		words.Scan()
		value, _ := strconv.Atoi(words.Text())
		return value
	}
	output := bufio.NewWriter(os.Stdout)
	defer output.Flush()
	for words.Scan() && words.Text() != "END" {
		output.WriteString(words.Text())
		rows, columns := number(), number()
		start := state{number(), number(), number(), number(), -1}
		var maze [12][12]int
		for row := 1; row <= rows; row++ {
			for column := 1; column <= columns; column++ {
				maze[row][column] = number()
			}
		}
		route := search(&maze, start)
		if route == nil {
			output.WriteString("\n  No Solution Possible")
		}
		for i := range route {
			if i > 0 {
				output.WriteString(",")
			}
			if i%9 == 0 {
				output.WriteString("\n  ")
			}
			s := route[len(route)-1-i]
			fmt.Fprintf(output, "(%d,%d)", s.row, s.column)
		}
		output.WriteString("\n")
	}
}
