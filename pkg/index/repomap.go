package index

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"aide/pkg/llm"
	"aide/pkg/project"
	"aide/pkg/store"
)

// node is a file on the map.
type node struct {
	id      int64
	name    string
	inFocus bool
	links
}

// Map lists the definitions that matter most, as signatures under their files' names, within a budget of tokens.
// A definition matters by how many files mention it, and above all if a file in focus does. Files' bare names fill
// any room that is left. It has no line numbers, so that most edits leave it, and a cached prompt, as they were.
// Like Search it never waits for the build. It is empty where there is no project.
func (x *Index) Map(ctx context.Context, focus []string, tokens int) (drawn string) {
	if tokens <= 0 {
		return ""
	}
	inFocus := map[string]bool{}
	for _, name := range focus {
		if path, err := x.project.Resolve(name); err == nil {
			inFocus[path.Name] = true
		}
	}
	err := x.use(ctx, project.Query{}, func(s *snapshot) error {
		nodes, documents, err := x.nodes(ctx, s, inFocus)
		if err == nil {
			drawn, err = s.draw(weigh(nodes), documents, tokens)
		}
		return err
	})
	if err != nil {
		return ""
	}
	return drawn
}

// nodes gives the files in the index and a few that it lacks, in order of name.
func (x *Index) nodes(ctx context.Context, s *snapshot, inFocus map[string]bool) (nodes []node, documents []*document, err error) {
	if s.tx != nil {
		nodes, err = store.Select(s.tx, func(n *node) []any { return []any{&n.id, (*[]byte)(&n.defines), (*[]byte)(&n.mentions)} },
			"SELECT file, defines, mentions FROM links")
	}
	for i, n := range nodes {
		nodes[i].name = s.current[n.id].name
	}
	nodes = slices.DeleteFunc(nodes, func(n node) bool { return n.name == "" })
	pending := make([]candidate, len(s.pending))
	for i, f := range s.pending {
		if pending[i].file = f; inFocus[f.name] {
			pending[i].worth = 1
		} else if aside(f.name) {
			pending[i].worth = -1
		}
	}
	sortCandidates(pending)
	room := parseBudget
	for _, c := range pending {
		if room <= 0 {
			break
		}
		source := x.read(c.file)
		d := x.analyse(ctx, c.file, source)
		documents, room = append(documents, d), room-len(source)-200
		nodes = append(nodes, node{id: int64(-len(documents)), name: c.name, links: d.links})
	}
	for i, n := range nodes {
		nodes[i].inFocus = inFocus[n.name]
	}
	slices.SortFunc(nodes, func(a, b node) int { return strings.Compare(a.name, b.name) })
	return nodes, documents, err
}

// weigh orders all definitions, those that matter most first.
func weigh(nodes []node) []chunkID {
	type usage struct {
		definers, users int32
		byFocus         bool
	}
	usages := map[key]*usage{}
	for _, n := range nodes {
		for _, k := range n.defines.all {
			if usages[k] == nil {
				usages[k] = &usage{}
			}
			usages[k].definers++
		}
	}
	for _, n := range nodes {
		for _, k := range n.mentions.all {
			if u := usages[k]; u != nil {
				u.users, u.byFocus = u.users+1, u.byFocus || n.inFocus
			}
		}
	}
	type weighed struct {
		id     chunkID
		weight float64
		order  int
	}
	heaviest := func(a, b weighed) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.order-b.order) }
	var all []weighed
	for _, n := range nodes {
		first, factor := len(all), 1.0
		if aside(n.name) && !n.inFocus {
			factor = 0.05
		}
		for place, k := range n.defines.all {
			if k == 0 {
				continue
			}
			u := usages[k]
			weight := factor * math.Log(1.5+float64(max(u.users-u.definers, 0))) / float64(u.definers)
			if k&1 == 0 {
				weight /= 2
			}
			if u.byFocus || n.inFocus {
				weight *= 10
			}
			all = append(all, weighed{idOf(n.id, place), weight, len(all)})
		}
		// Each further definition from a file counts for less, so that no file fills the map.
		slices.SortFunc(all[first:], heaviest)
		for i := range all[first:] {
			all[first+i].weight /= 1 + float64(i)/4
		}
	}
	slices.SortFunc(all, heaviest)
	ids := make([]chunkID, len(all))
	for i, w := range all {
		ids[i] = w.id
	}
	return ids
}

func (s *snapshot) draw(ids []chunkID, documents []*document, tokens int) (string, error) {
	shown, size := map[string][]piece{}, 0
	fits := func(name, signature string) bool {
		grown := size
		if _, listed := shown[name]; !listed {
			grown += len(name) + 1
		}
		if signature != "" {
			grown += len(signature) + 2
		}
		if llm.Tokens(grown) > tokens {
			return false
		}
		size = grown
		return true
	}
	for _, id := range ids {
		f, p, err := s.piece(documents, id)
		if err != nil {
			return "", err
		}
		if !fits(f.name, p.signature) {
			break
		}
		shown[f.name] = append(shown[f.name], p)
	}
	files := slices.AppendSeq(slices.Clone(s.pending), maps.Values(s.current))
	slices.SortFunc(files, func(a, b file) int {
		return cmp.Or(strings.Count(a.name, "/")-strings.Count(b.name, "/"), strings.Compare(a.name, b.name))
	})
	for _, f := range files {
		if shown[f.name] == nil && fits(f.name, "") {
			shown[f.name] = nil
		}
	}
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(shown)) {
		out.WriteString(name + "\n")
		slices.SortFunc(shown[name], func(a, b piece) int { return a.from - b.from })
		for _, p := range shown[name] {
			out.WriteString(" " + p.signature + "\n")
		}
	}
	return out.String(), nil
}
