package report

import "fmt"

// Minutes writes a length of time in its two largest units: 45m, 2h 5m, 3d 4h.
func Minutes(minutes int64) string {
	const hour, day = 60, 24 * 60
	switch {
	case minutes >= day:
		return fmt.Sprintf("%dd %dh", minutes/day, minutes%day/hour)
	case minutes >= hour:
		return fmt.Sprintf("%dh %dm", minutes/hour, minutes%hour)
	}
	return fmt.Sprintf("%dm", minutes)
}
