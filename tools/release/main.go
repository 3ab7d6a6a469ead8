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
	"strings"
)

var (
	version = flag.String("version", "", "what nexus --version says (default: git describe)")
	out     = flag.String("out", "dist", "the `folder` for the archives")
	targets = flag.String("targets", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64", "the systems to build for")
)

func main() {
	if flag.Parse(); flag.NArg() > 0 {
		log.Fatal("release takes only flags")
	}
	if err := release(); err != nil {
		log.Fatal(err)
	}
}

func output(env []string, args ...string) ([]byte, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Stderr = append(append(os.Environ(), "CGO_ENABLED=0"), env...), os.Stderr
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
	if err := cmp.Or(gather(stage), os.MkdirAll(*out, 0o777)); err != nil {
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
	if err := cmp.Or(os.CopyFS(filepath.Join(stage, "docs"), os.DirFS("docs")), os.Mkdir(filepath.Join(stage, "completions"), 0o777)); err != nil {
		return err
	}
	for _, name := range []string{"README.md", "LICENSE"} {
		text, err := os.ReadFile(name)
		if err = cmp.Or(err, os.WriteFile(filepath.Join(stage, name), text, 0o666)); err != nil {
			return err
		}
	}
	for shell, name := range map[string]string{"bash": "nexus.bash", "zsh": "_nexus", "fish": "nexus.fish", "powershell": "nexus.ps1"} {
		script, err := output(nil, "go", "run", "-trimpath", "./cmd/nexus", "completion", shell)
		if err = cmp.Or(err, os.WriteFile(filepath.Join(stage, "completions", name), script, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

func pack(stage, target string) (name string, archive []byte, err error) {
	system, arch, _ := strings.Cut(target, "/")
	name, program := fmt.Sprintf("nexus_%s_%s_%s", *version, system, arch), filepath.Join(stage, "nexus")
	if system == "windows" {
		program += ".exe"
	}
	defer os.Remove(program)
	if _, err := output([]string{"GOOS=" + system, "GOARCH=" + arch},
		"go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+*version, "-o", program, "./cmd/nexus"); err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	if system == "windows" {
		w := zip.NewWriter(&packed)
		err = cmp.Or(w.AddFS(os.DirFS(stage)), w.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressor := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressor)
	err = cmp.Or(w.AddFS(os.DirFS(stage)), w.Close(), compressor.Close())
	return name + ".tar.gz", packed.Bytes(), err
}
