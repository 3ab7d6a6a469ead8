// Command bench times Nexus beside ripgrep, SQLite and git on a vault that it
// generates, and prints the table of docs/performance.md. Run it from the
// repository's root: go run ./tools/bench
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"nexus/internal/fixture/synth"
)

var (
	notes  = flag.Int("notes", 10_000, "notes in the vault")
	large  = flag.Bool("large", false, "also compare with a vault ten times the size")
	rounds = flag.Int("rounds", 15, "runs of each quick command; slow ones get a fifth of that")
	only   = flag.String("only", "", "time only the rows that match this `regexp`")
	model  = flag.String("model", "", "also time search by meaning, with the model in this `folder`")
	keep   = flag.String("keep", "", "work in this new `folder`, and leave the vaults there")
)

type bench struct {
	*synth.Vault
	nexus, dir string
	words      []string
	rows       []row
}

func main() {
	flag.Parse()
	work := *keep
	if work == "" {
		var err error
		work, err = os.MkdirTemp("", "nexus-bench")
		check(err)
		defer os.RemoveAll(work)
	}
	work, err := filepath.Abs(work)
	check(err)
	nexus := filepath.Join(work, "nexus.exe")
	compile(nexus, "./cmd/nexus")
	fmt.Printf("%s/%s, %d cores, ", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Printf("%d notes of %d bytes\n\n%s\n", *notes, synth.NoteBytes, header)
	small := generate(nexus, filepath.Join(work, "vault"), *notes)
	small.commands()
	small.server()
	small.afterWrites()
	small.rhythm(5 * *notes)
	small.records(*notes)
	allAtOnce(nexus, filepath.Join(work, "at-once"), *notes)
	meaning(nexus, filepath.Join(work, "meaning"), *notes)
	export(nexus, filepath.Join(work, "chats"))
	if !*large {
		return
	}
	fmt.Printf("\n%d notes\n\n%s\n", 10**notes, header)
	big := generate(nexus, filepath.Join(work, "large"), 10**notes)
	big.commands()
	big.rhythm(50 * *notes)
	fmt.Printf("\n%d notes beside %d\n\n%s\n", 10**notes, *notes, header)
	for _, r := range big.rows {
		for _, s := range small.rows {
			if s.name == r.name {
				fmt.Println(row{r.name, "a tenth of the notes", r.own, s.own, 12})
			}
		}
	}
}

func compile(program, source string) {
	build := command(".", "go", "build", "-o", program, source)
	build.Env = append(build.Env, "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	check(build.Run())
}

func generate(nexus, dir string, n int) *bench {
	log.Printf("generating %d notes", n)
	b := &bench{Vault: synth.New(n, synth.Projects, time.Now()), nexus: nexus, dir: dir}
	b.words = b.Words(3)
	check(os.MkdirAll(dir, 0o777))
	b.do("init")
	check(b.WriteNotes(dir))
	b.record()
	return b
}

// record has Nexus commit the generated files, and lets their times age past its check for a fresh edit.
func (b *bench) record() {
	b.do("sync")
	b.do("say", "The files are in.") // which also moves the long entry into an archive
	time.Sleep(3 * time.Second)
	b.do("ls")
}

func (b *bench) do(args ...string) sample {
	return run(command(b.dir, append([]string{b.nexus}, args...)...))
}

func (b *bench) job(args ...string) job { return func() sample { return b.do(args...) } }

func (b *bench) cold(args ...string) job {
	return func() sample {
		check(os.RemoveAll(filepath.Join(b.dir, ".nexus", "cache")))
		return b.do(args...)
	}
}

func (b *bench) question() string {
	return fmt.Sprintf("how is the %s of %s in %s", b.words[0], b.words[1], b.words[2])
}

// rg is given only the question's three rare words, which favours it.
func (b *bench) rg() job {
	return peer("rg", func() sample {
		return run(command(b.dir, "rg", "-il", "-e", b.words[0], "-e", b.words[1], "-e", b.words[2], "."))
	})
}

func wanted(name string) bool { return regexp.MustCompile(*only).MatchString(name) }

func (b *bench) time(name string, n int, own job, peerName string, peer job, target float64) {
	if wanted(name) {
		r := row{name: name, peerName: peerName, target: target}
		r.own, r.peer = compare(max(n, 1), own, peer)
		b.rows = append(b.rows, r)
		fmt.Println(r)
	}
}

const rg = "`rg -il`"

const buildFTS5 = `create virtual table notes using fts5(path unindexed, body, tokenize='porter unicode61');
insert into notes select name, cast(data as text) from fsdir('wiki') where name like '%.md'
union all select name, cast(data as text) from fsdir('raw') where name like '%.md';`

func (b *bench) commands() {
	b.start()
	b.time("`lint`, no cache", *rounds/5, b.cold("lint"), rg, b.rg(), 20)
	firstSearch := b.cold("search", b.question())
	b.time("first `search`, no cache", *rounds/5, firstSearch, "SQLite FTS5 build", peer("sqlite3", b.indexBySQLite), 4)
	b.time("`search`", *rounds, b.job("search", b.question()), rg, b.rg(), 0.5)
	page := synth.Name(b.Pages[77])
	b.time("`read`", *rounds, b.job("read", page), rg, b.rg(), 0.7)
	b.time("`lint`", *rounds, b.job("lint"), rg, b.rg(), 2)
	edit := b.job("edit", page, "--append", "One more line.")
	b.time("`edit`", *rounds, edit, "`git add`, `git commit`", peer("git", b.editByGit), 2)
	b.time("`sync`, nothing to do", *rounds/5, b.job("sync"), "", nil, 0)
	b.time("`hook`, a write outside the vault", *rounds, b.hookOutsideTheVault, "", nil, 0)
	b.time("`hook`, a prompt", *rounds, b.hookOnPrompt(synth.Name(b.Pages[1])), "", nil, 0)
}

func (b *bench) indexBySQLite() sample {
	database := b.dir + ".db"
	check(os.RemoveAll(database))
	return run(command(b.dir, "sqlite3", database, buildFTS5))
}

func (b *bench) editByGit() sample {
	page := b.Pages[78]
	file, err := os.OpenFile(filepath.Join(b.dir, page), os.O_APPEND|os.O_WRONLY, 0)
	check(err)
	_, err = file.WriteString("One more line.\n")
	check(err)
	check(file.Close())
	add := run(command(b.dir, "git", "add", page))
	commit := run(command(b.dir, "git", "commit", "-qm", "One more line"))
	return sample{time: add.time + commit.time}
}

func (b *bench) hookOutsideTheVault() sample {
	const event = `{"hook_event_name": "PreToolUse", "tool_name": "Write", ` +
		`"tool_input": {"file_path": %q, "content": ""}}`
	hook := command(b.dir, b.nexus, "hook", "claude-code")
	hook.Stdin = strings.NewReader(fmt.Sprintf(event, b.dir+".go"))
	return run(hook)
}

// hookOnPrompt sends a new prompt of some forty words each time.
func (b *bench) hookOnPrompt(project string) job {
	return func() sample {
		const event = `{"hook_event_name": "UserPromptSubmit", "session_id": "1", "prompt": %q}`
		hook := command(b.dir, b.nexus, "hook", "claude-code", "--project", project)
		hook.Stdin = strings.NewReader(fmt.Sprintf(event, "Let's try "+b.Prose(40)))
		return run(hook)
	}
}

func (b *bench) server() {
	const name = "search through `serve`"
	if !wanted(name) {
		return
	}
	b.do("tick") // or the server would start with the day's briefing
	serve := command(b.dir, b.nexus, "serve", "--addr", "127.0.0.1:0", "--json")
	out, err := serve.StdoutPipe()
	check(err)
	check(serve.Start())
	defer func() {
		_ = serve.Process.Kill()
		_ = serve.Wait()
	}()
	var started struct{ URL string }
	check(json.NewDecoder(out).Decode(&started))
	base, token, _ := strings.Cut(started.URL, "/?token=")
	time.Sleep(3 * time.Second)
	b.time(name, *rounds, func() sample {
		request, err := http.NewRequest(http.MethodGet, base+"/api/search?q="+url.QueryEscape(b.question()), nil)
		check(err)
		request.Header.Set("Authorization", "Bearer "+token)
		start := time.Now()
		response, err := http.DefaultClient.Do(request)
		check(err)
		defer response.Body.Close()
		if body, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(body), "snippet") {
			log.Panicf("the server answered %s: %v", body, err)
		}
		return sample{time: time.Since(start)}
	}, rg, b.rg(), 0.5)
}

// afterWrites searches after each write, so that the index takes them one by one.
func (b *bench) afterWrites() {
	const name = "`search` after 500 writes"
	if !wanted(name) {
		return
	}
	for i := range 500 {
		b.do("edit", b.Pages[i*7%len(b.Pages)], "--append", strings.Join(b.Words(12), " "))
		b.do("search", b.words[0])
	}
	fresh := &bench{nexus: b.nexus, dir: b.dir + "-fresh"}
	check(os.CopyFS(fresh.dir, os.DirFS(b.dir)))
	defer os.RemoveAll(fresh.dir)
	time.Sleep(3 * time.Second)
	fresh.cold("search", b.question())()
	b.time(name, *rounds, b.job("search", b.question()), "a fresh index", fresh.job("search", b.question()), 1.3)
}

func (b *bench) rhythm(entries int) {
	if !wanted("`context`, long log") && !wanted("`brief`, long log") {
		return
	}
	check(b.WriteLog(b.dir, entries))
	b.record()
	project := synth.Name(b.Pages[0])
	b.do("handoff", "--project", project, "--did", "Measured", "--next", "Measure again")
	context := b.job("context", "--agent", "claude-code", "--project", project)
	b.time("`context`, long log", *rounds, context, rg, b.rg(), 2)
	b.time("`brief`, long log", *rounds/5, b.job("brief"), rg, b.rg(), 10)
}
