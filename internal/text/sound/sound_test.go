package sound

import (
	"strings"
	"testing"

	"nexus/internal/text/words"
)

func likeness(asked, other string) float64 {
	m := Like(words.Fold(asked))
	if m == nil {
		return 0
	}
	return m.Likeness(words.Term(other))
}

func TestAWordIsFoundInTheOtherScript(t *testing.T) {
	const pairs = `Docker:докер Docker:докере Manchester:Манчестер Manchester:Манчестера Tesla:Теслы Redis:редис
		Kubernetes:кубернетес Postgres:постгрес deploy:деплой backup:бэкап backups:бекапы commit:коммит git:гит bug:баг
		cache:кэш Python:питон Warsaw:Варшава Harvard:Гарвардский configuration:конфигурация Jacksonville:Джексонвилл
		Chekhov:Чехов Yandex:Яндекс Shchukin:Щукин Bitcoin:биткоин mining:майнинг Telegram:телеграме Slack:слак
		pipeline:пайплайн framework:фреймворк server:сервер Google:гугл GitHub:гитхаб token:токены Müller:Мюллер
		session:сессия dedup:дедупликация Docker:докерфайл`
	for pair := range strings.FieldsSeq(pairs) {
		latin, cyrillic, _ := strings.Cut(pair, ":")
		there, back := likeness(latin, cyrillic), likeness(cyrillic, latin)
		if there == 0 || back == 0 {
			t.Errorf("%s: %.2f, and back %.2f", pair, there, back)
		}
	}
}

func TestTheSameConsonantsAreNotEnough(t *testing.T) {
	const pairs = `port:пират Docker:дикарь cat:кит test:тост start:старость mask:Москва transport:транскрипция
		part:порт do:до docker:docker`
	for pair := range strings.FieldsSeq(pairs) {
		latin, other, _ := strings.Cut(pair, ":")
		there, back := likeness(latin, other), likeness(other, latin)
		if there > 0 || back > 0 {
			t.Errorf("%s: %.2f, and back %.2f", pair, there, back)
		}
	}
}

func TestTheCloserSpellingCountsForMore(t *testing.T) {
	exact, loose := likeness("Boston", "Бостон"), likeness("Boston", "Бастон")
	if exact != 1 || loose >= exact {
		t.Errorf("the exact one has %.2f, and the loose one %.2f", exact, loose)
	}
}
