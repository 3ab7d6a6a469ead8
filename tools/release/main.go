// Command release builds the archives for Linux, macOS and Windows, with shell
// completions and checksums. Run it from the repository's root:
//
//	go run ./tools/release -version 1.0.0
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

var (
	version = flag.String("version", "", "what nexus --version says (default: git describe)")
	out     = flag.String("out", "dist", "the `folder` for the archives")
	targets = flag.String("targets", allTargets, "the systems to build for")
)

func main() {
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatal("release takes only flags")
	}
	if err := release(); err != nil {
		log.Fatal(err)
	}
}

func output(env []string, args ...string) ([]byte, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = slices.Concat(os.Environ(), []string{"CGO_ENABLED=0"}, env)
	cmd.Stderr = os.Stderr
	return cmd.Output()
}

func release() error {
	if *version == "" {
		described, err := output(nil, "git", "describe", "--tags", "--always", "--dirty")
		if err != nil {
			return fmt.Errorf("git cannot name this version, so pass -version: %w", err)
		}
		*version = strings.TrimPrefix(string(bytes.TrimSpace(described)), "v")
	}
	stage, err := os.MkdirTemp("", "nexus-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if err := gather(stage); err != nil {
		return err
	}
	if err := os.MkdirAll(*out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for target := range strings.SplitSeq(*targets, ",") {
		name, archive, err := pack(stage, target)
		if err == nil {
			err = os.WriteFile(filepath.Join(*out, name), archive, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(*out, name))
	}
	return os.WriteFile(filepath.Join(*out, "SHA256SUMS"), sums.Bytes(), 0o666)
}

// gather puts what every archive has into the stage.
func gather(stage string) error {
	if err := os.CopyFS(filepath.Join(stage, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	for _, name := range []string{"README.md", "LICENSE"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(stage, name), text, 0o666); err != nil {
			return err
		}
	}
	return writeCompletions(filepath.Join(stage, "completions"))
}

// completionFiles are by shell.
var completionFiles = map[string]string{
	"bash":       "nexus.bash",
	"zsh":        "_nexus",
	"fish":       "nexus.fish",
	"powershell": "nexus.ps1",
}

func writeCompletions(folder string) error {
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	for shell, name := range completionFiles {
		script, err := output(nil, "go", "run", "-trimpath", "./cmd/nexus", "completion", shell)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, name), script, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func pack(stage, target string) (name string, archive []byte, err error) {
	system, arch, _ := strings.Cut(target, "/")
	program := filepath.Join(stage, "nexus")
	if system == "windows" {
		program += ".exe"
	}
	defer os.Remove(program)
	if err := build(program, system, arch); err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("nexus_%s_%s_%s", *version, system, arch)
	if system == "windows" {
		archive, err = zipOf(stage)
		return name + ".zip", archive, err
	}
	archive, err = tarballOf(stage)
	return name + ".tar.gz", archive, err
}

func build(program, system, arch string) error {
	env := []string{"GOOS=" + system, "GOARCH=" + arch}
	linking := "-s -w -X main.version=" + *version
	_, err := output(env, "go", "build", "-trimpath", "-ldflags", linking, "-o", program, "./cmd/nexus")
	return err
}

func zipOf(folder string) ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	if err := w.AddFS(os.DirFS(folder)); err != nil {
		return nil, err
	}
	err := w.Close()
	return packed.Bytes(), err
}

func tarballOf(folder string) ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressor)
	if err := w.AddFS(os.DirFS(folder)); err != nil {
		return nil, err
	}
	err := cmp.Or(w.Close(), compressor.Close())
	return packed.Bytes(), err
}
