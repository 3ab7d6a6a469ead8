package subject

import (
	"strings"
	"sync"

	"nexus/internal/text/words"
)

type stemSet map[string]bool

func (s stemSet) meets(other stemSet) bool {
	for stem := range other {
		if s[stem] {
			return true
		}
	}
	return false
}

func stemsOf(list string) func() stemSet {
	return sync.OnceValue(func() stemSet {
		stems := stemSet{}
		for word := range strings.FieldsSeq(list) {
			stems[words.Term(word)] = true
			stems[word] = true // "экран" is the stem of its other forms, though not its own
		}
		return stems
	})
}

// everydayStems are in the prompts of any project, however few of its records have them.
var everydayStems = stemsOf(`
	test unit file folder directory function method class module package library code line comment name variable
	value type field argument parameter param constant interface struct object array map string byte index key
	import export loop pass context error warning log output input result response body header event job task step
	process thread commit branch main merge push pull request review diff change build run release version install
	repo repository command script config setting option flag default check validation format parse handler endpoint
	service server client model view template component helper util api ui cli http json html css docs readme
	terminal browser form page screen window tab button link list table row column text title label message menu
	icon image panel card dialog preview layout style colour color width height footer top bottom left right side
	user admin app application project product system site feature support case example issue problem write read
	open close save load show hide update delete create return call send start end edit copy move split sort filter
	search select click trim cut print render display fetch apply handle enable disable reset clear empty full long
	short small large big high low fast slow single whole own built failed broken missing wrong same different other
	basic automatic manual official public private local level size number count time date order status state data
	item id url path source target part place point group total length background lose lost nothing something two
	three four five six ten third twice every let try
	тест файл папка функция метод класс модуль пакет библиотека код строка комментарий имя переменная значение тип
	поле аргумент параметр константа интерфейс объект массив индекс ключ импорт цикл ошибка лог вывод ввод результат
	ответ событие задача шаг процесс поток коммит ветка запрос ревью изменение сборка запуск запускать релиз версия
	репозиторий команда скрипт конфиг настройка флаг проверка проверять валидация формат сервис сервер модель шаблон
	компонент форма страница экран окно вкладка кнопка ссылка список таблица колонка текст заголовок сообщение меню
	иконка панель карточка макет стиль цвет ширина высота шапка режим браузер консоль пользователь админка
	приложение проект система сайт поддержка случай пример проблема писать читать открыть закрыть сохранить
	сохранять показать показывать обновить удалить создать вернуть вызов отправить выбор поиск фильтр сортировка
	замена включить включать выключить ускорить пустой длинный короткий большой маленький быстрый медленный
	собственный отдельный несколько автоматический обязательный размер номер число время дата порядок статус
	состояние данные путь адрес часть место помощь человек главный вложенный слишком второй третий четыре прямой общий`)

// verdictStems tell how a dead end was given up, and not what it was.
var verdictStems = stemsOf(`
	dead turned ruled refused shelved scrapped voted given nowhere scope survive worth spike prototype experiment
	cancelled rolled backed undone
	отвергли отвергнут отклонил подошли бросили забросили прижился провалился вышло оправдался сработал оказался
	лишним запретили стали снят прототип эксперимент откатили свернули прекратили`)
