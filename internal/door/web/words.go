package web

import (
	"cmp"
	"sync"

	"nexus/internal/text/lang"
)

// wordFor words one of Nexus's terms. In English that is the term as the command line has it.
func wordFor(term string, l lang.Lang) string {
	if l != lang.Russian {
		return term
	}
	return cmp.Or(russianTerms()[term], term)
}

// russianTerms has the actions, the kinds of changes and of nudges, and the statuses.
var russianTerms = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"init": "создание", "write": "запись", "edit": "правка", "mv": "перенос", "rm": "удаление", "apply": "правки",
		"undo": "откат", "fix": "исправление", "ingest": "источник", "import": "импорт", "merge-pages": "объединение",
		"rename": "переименование", "archive": "в архив", "capture": "разговор", "usage": "расход",
		"auto-handoff": "автопередача дел", "sync": "правка извне", "commit": "коммит", "merge": "слияние",
		"accept": "правка принята", "connect": "подключение", "disconnect": "отключение", "brief": "сводка",
		"closeout": "итоги дня", "dismiss": "совет скрыт", "say": "сообщение", "handoff": "передача дел",
		"remember": "в память", "forget": "забыто", "lesson": "урок", "lesson-retire": "урок снят", "agent": "агент",
		"task": "задача", "task-edit": "правка задачи", "claim": "задача взята", "heartbeat": "продление",
		"done": "готово", "cancel": "задача отменена", "propose": "предложение", "approve": "одобрение",
		"reject": "отказ", "object": "возражение", "resolve": "возражение снято", "decide": "решение",
		"replace": "замена решения",

		"created": "создан", "changed": "изменён", "moved": "перенесён", "removed": "удалён", "accepted": "принято",
		"mended": "ссылки исправлены", "generated": "обновлён Nexus",

		"due": "срок", "unblocked": "можно продолжать", "carried": "переносится", "next": "следующий шаг",
		"stalled": "застой", "dependency": "зависимость", "condense": "сократить", "uncompiled": "не разобрано",
		"undistilled": "разговоры", "wanted": "нужна страница", "link": "связь",

		"error": "ошибка", "warning": "предупреждение", "active": "действует", "paused": "на паузе", "retired": "выбыл",
		"standing": "в силе", "replaced": "заменено", "closed": "закрыто", "expired": "истекло",
		"superseded": "заменено", "outdated": "устарело", "archived": "в архиве", "pending": "ожидает",
		"approved": "одобрено", "rejected": "отклонено", "cancelled": "отменено", "proposed": "предложено",
		"draft": "черновик", "blocked": "заблокировано",
	}
})
