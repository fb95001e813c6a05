package bench

import "time"

// The workloads' types again, with the same rules as go-playground/validator states them.

type small struct {
	Query string `json:"query" validate:"min=1,max=200"`
	Limit int    `json:"limit" validate:"min=1,max=100"`
	Sort  string `json:"sort" validate:"oneof=relevance newest oldest"`
}

type location struct {
	Name string  `json:"name" validate:"min=1,max=100"`
	Lat  float64 `json:"lat" validate:"min=-90,max=90"`
	Lon  float64 `json:"lon" validate:"min=-180,max=180"`
	Room *string `json:"room" validate:"omitnil,max=40"`
}

type attendee struct {
	Name  string `json:"name" validate:"min=1,max=80"`
	Role  string `json:"role" validate:"oneof=organizer required optional"`
	Seats *int   `json:"seats" validate:"omitnil,min=1,max=10"`
}

type typical struct {
	Title           string     `json:"title" validate:"min=1,max=120"`
	Ticket          string     `json:"ticket" validate:"ticket"`
	Priority        string     `json:"priority" validate:"oneof=low normal high urgent"`
	StartsAt        time.Time  `json:"starts_at"`
	DurationMinutes int        `json:"duration_minutes" validate:"min=5,max=480"`
	Budget          float64    `json:"budget" validate:"min=0,max=1000000"`
	Notify          bool       `json:"notify"`
	Description     *string    `json:"description" validate:"omitnil,max=2000"`
	Location        location   `json:"location"`
	Attendees       []attendee `json:"attendees" validate:"min=1,max=20,dive"`
}

type large struct {
	Path    string `json:"path" validate:"min=1,max=4096"`
	Content string `json:"content" validate:"max=1048576"`
	Mode    string `json:"mode" validate:"oneof=create overwrite append"`
}
