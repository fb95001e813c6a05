package main

import (
	"slices"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// Book is a title in the library's catalog.
type Book struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

var catalog = []Book{{"b_1", "The Sea-Wolf"}, {"b_2", "Middlemarch"}, {"b_3", "Toilers of the Sea"}}

// SearchArgs describes a search of the catalog.
type SearchArgs struct {
	Query string `json:"query" jsonschema:"minLength=2"`                    // Part of a title, such as sea.
	Limit int    `json:"limit" jsonschema:"minimum=1,maximum=20,default=5"` // The most books to return.
}

// SearchBooks finds books by title. Use it to learn a book's id.
//
//toolgen:tool readonly
func SearchBooks(args SearchArgs) []Book {
	found := []Book{}
	for _, book := range catalog {
		if strings.Contains(strings.ToLower(book.Title), strings.ToLower(args.Query)) {
			found = append(found, book)
		}
	}
	return found[:min(len(found), args.Limit)]
}

// ReserveArgs names the book to reserve.
type ReserveArgs struct {
	ID string `json:"id" jsonschema:"pattern=^b_[0-9]+$"` // From search_books, such as b_1.
}

// ReserveBook holds a book at the desk. Use it only when the reader asks for that.
//
//toolgen:tool
func ReserveBook(args ReserveArgs) (string, error) {
	if !slices.ContainsFunc(catalog, func(book Book) bool { return book.ID == args.ID }) {
		return "", &runtime.Error{Code: runtime.CodeNotFound, Message: "No book has that id. Call search_books."}
	}
	return "Held until Friday.", nil
}
