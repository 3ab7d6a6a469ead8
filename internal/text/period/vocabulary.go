package period

import (
	"slices"
	"strings"
	"sync"
)

// The words of times. A row's place in its table is its meaning.
var (
	daysBack  = []list{"today сегодня", "yesterday вчера", "позавчера"}
	unitsBack = []list{
		"this этот эта эту это эти этой этом этого этих текущий текущей текущую текущем текущего",
		"last прошлый прошлая прошлую прошлое прошлые прошлой прошлом прошлого прошлых минувшей минувшем минувшие",
		"позапрошлый позапрошлую позапрошлое позапрошлые позапрошлой позапрошлом позапрошлого позапрошлых",
	}
	units = []list{
		hour:    "hour hours час часа часов",
		day:     "day days день дня дней сутки суток",
		week:    "week weeks неделя неделю неделе недели недель",
		weekend: "weekend выходные выходных",
		month:   "month months месяц месяца месяце месяцев",
		quarter: "quarter quarters квартал квартала квартале",
		year:    "year years год года году лет",
	}
	weekdays = []list{
		"monday понедельник понедельника", "tuesday вторник вторника", "wednesday среду среды",
		"thursday четверг четверга", "friday пятницу пятницы", "saturday субботу субботы",
		"sunday воскресенье воскресенья",
	}
	months = []list{
		"january jan январь января январе янв", "february feb февраль февраля феврале фев",
		"march mar март марта марте", "april apr апрель апреля апреле апр", "may май мая мае",
		"june jun июнь июня июне", "july jul июль июля июле", "august aug август августа августе авг",
		"september sep sept сентябрь сентября сентябре сен сент", "october oct октябрь октября октябре окт",
		"november nov ноябрь ноября ноябре ноя нояб", "december dec декабрь декабря декабре дек",
	}
	thirds = []list{"early beginning start начале начала", "mid middle середине середины", "late end конце конца"}
	counts = []list{
		1: "a an one один одну", "two два две двух", "three три трех", "four четыре четырех", "five пять пяти",
		"six шесть", "seven семь", "eight восемь", "nine девять", "ten десять", "eleven одиннадцать",
		"twelve двенадцать", "thirteen тринадцать", "fourteen четырнадцать", "fifteen пятнадцать",
		20: "twenty двадцать", 30: "thirty тридцать",
	}
)

const (
	abbreviations list = "jan feb mar apr jun jul aug sep sept oct nov dec янв фев апр авг сен сент окт ноя нояб дек г"
	partsOfDay    list = "morning afternoon evening night утром днем вечером ночью"
	latest        list = "last past последний последнюю последние последних прошедший прошедшую прошедшие"
	prepositions  list = "in on at during over within for from since between в во на за от с со между"
	sinceWords    list = "since с со"
	rangeWords    list = "to through thru until till - – — по до"
	fillers       list = "about around roughly earlier back примерно где-то еще начиная"
)

// The words around a time that tell whether it is one.
const (
	// notAfter make it a habit, a limit, a name or a time to come: "every March 5", "by today", "version 1.2.2020".
	notAfter list = "every each next coming before after until till by than except not half since version port " +
		"even hundred forty fifty каждый каждую каждое каждого до после к ко по перед кроме не через чем " +
		"сто сорок пятьдесят версия версии версию порт"
	// owners make "last" mean final: "his last year".
	owners list = "the a my your his her its our their whose 's"
	// notBefore make it a part of something else: "the last week of the sprint".
	notBefore list = "of before after спринта проекта месяца квартала года жизни правления перед"
	// plainWords may follow a date, and do not follow a verb or an amount: "in may we", but "in 2000 ms".
	plainWords list = ", ? ! ; : ) - – i we you he she they it the about on in at for with and or to through until " +
		"regarding when what that did was were last this мы я ты вы он она они о об про по до и или в на с у что"
	// doubtfulMonths are names or ordinary words too.
	doubtfulMonths list = "jan march mar april may june august sep oct dec"
	// events are the stems of what "yesterday's" can date, unlike "today's date format".
	events list = "meeting call standup stand-up session discussion conversation decision note incident outage " +
		"release deploy retro review work change hand встреч созвон стендап сесси обсужден разговор решени " +
		"заметк инцидент сбо релиз депло ретро ревью работ изменени митинг"
	presentWords list = "is are am do does can можно"
	// aheadWords outweigh a past form that follows them: "what should be deployed today".
	aheadWords list = "will shall won't should must будет будем будут нужно надо"
	// presentEndings and pastEndings match some nouns too, which is why tense only settles a doubt.
	presentEndings list = "'ll ует уем уют ает аем ают яет яем яют ется ются ится"
	notPast        list = "need speed feed или файл канал"
	pastWords      list = "did didn't was were had said wrote made went broke told done written took chose got"
	pastEndings    list = "ed ал ял ил ел ыл ала ила ыла али или яли ели ыли ало ило ыло шло лся лась лось лись"
)

// timeWords are those of which every time has one, unless it has digits.
var timeWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for _, row := range slices.Concat(daysBack, units, weekdays, months, []list{partsOfDay}) {
		for text := range strings.FieldsSeq(string(row)) {
			set[text] = true
		}
	}
	return set
})

func (w word) mayTellTime() bool {
	return timeWords()[w.text] || strings.ContainsAny(w.text, "0123456789")
}
