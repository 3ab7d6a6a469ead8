package web

import (
	"net/url"
	"slices"
)

// listed is the start of a list. The template "more" says how much there is, and leads to the rest.
type listed[T any] struct {
	Items []T
	Total int
	// Name is also the id of the element around it. All is empty where nothing is left out.
	Name, All string
	IsAsked   bool
}

// cut keeps the usual number of a list's items, unless the address asks for all of that list.
func cut[T any](r *request, name string, items []T, usual int) listed[T] {
	query := r.URL.Query()
	l := listed[T]{Items: items, Total: len(items), Name: name, IsAsked: slices.Contains(query["all"], name)}
	if len(items) > usual && !l.IsAsked {
		query.Add("all", name)
		query.Del(doneKey)
		l.Items, l.All = items[:usual], localURL(r.URL.Path, query)+"#"+url.PathEscape(name)
	}
	return l
}

// viewsOf converts only the items that are shown.
func viewsOf[T, View any](l listed[T], view func(T) View) listed[View] {
	views := listed[View]{Total: l.Total, Name: l.Name, All: l.All, IsAsked: l.IsAsked}
	for _, item := range l.Items {
		views.Items = append(views.Items, view(item))
	}
	return views
}
