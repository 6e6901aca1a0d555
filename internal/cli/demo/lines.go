package demo

// A line is a tweet's text, and the description of its picture if it has one.
type line struct{ text, picture string }

// by returns the line as a user's tweet.
func (l line) by(user string) tweet {
	t := tweet{UserID: user, Text: l.text}
	if l.picture != "" {
		t.Media = []media{{"https://example.com/picture.jpg", "image", l.picture}}
	}
	return t
}

var everydayLines = []line{
	{text: "Found the perfect pebble. Taking no further questions today. #PondLife"},
	{text: "The lily pads have been rearranged again and nobody is owning up. #PondLife"},
	{text: "Water temperature: bracing. Morale: high. #PondLife", picture: "Mist over a pond"},
	{text: "Buried 212 acorns. Remember the location of four. #AcornSeason"},
	{text: "Every oak you see is somebody's lost lunch. #AcornSeason"},
	{text: "This afternoon's meeting of #NapClub has been slept through, as planned."},
	{text: "Woke up early so as to have more time to lie down. #NapClub"},
	{text: "Shipped the east wall on a Friday. It leaks, but it leaks to spec. #DamGoodWork"},
	{text: "Before and after. Mostly sticks, in both. #DamGoodWork", picture: "A dam, slightly taller"},
	{text: "Status of the moon: still up. Will keep monitoring. #NightShift"},
	{text: "To whoever keeps asking \"who\": it is me. It is always me. #NightShift"},
	{text: "North side of the old log, third patch from the left. Trust me. #MossAppreciation"},
	{text: "Stood on one leg for three hours. Tomorrow, the other one."},
	{text: "Notes from my slow walk around the meadow: https://example.com/meadow"},
	{text: "Raced a snail for fun. Would rather not discuss the result."},
	{text: "Hollow tree to let. One room, no stairs, woodpecker upstairs."},
	{text: "Counted the ducklings twice and got two different ducks."},
	{text: "Mud report: warm on top, excellent underneath."},
	{text: "To do:\n1. Dig\n2. Reconsider\n3. Dig somewhere else"},
	{text: "川沿いの桜が満開です。お団子を持って集合 🌸 #お花見"},
	{text: "花びらが鼻に乗ったので、今日は動きません。 #お花見", picture: "桜の木"},
	{text: "صباح الخير من ضفة النهر! لا يبدأ يومي قبل الفنجان الأول. #قهوة"},
	{text: "مشيت 12 كيلومترًا في الصحراء من أجل هذا الفنجان، وكان يستحق. #قهوة #NapClub"},
	{text: "השמש שוקעת מעל האגם, וכל הצפרדעים שרות יחד. #שקיעה"},
	{text: "आज पहली बारिश हुई और सारे मेंढक गाने लगे। #बारिश"},
	{text: "আজ নদীর ধারে খুব সুন্দর হাওয়া দিচ্ছে। #PondLife"},
	{text: "Día nueve del viaje al sur. Alguien preguntó otra vez si ya llegamos. #Migración"},
	{text: "Весь день простоял в реке. Рыба тоже никуда не спешила. #рыбалка"},
	{text: "Zum zweiten #Frühstück gibt es Löwenzahn. Zum dritten auch."},
	{text: "วันนี้น้ำใสมาก ว่ายน้ำทั้งวันเลย #ทะเล"},
	{text: "今天的竹子特别好吃，吃完就去睡觉。 #NapClub"},
	{text: "오늘 도토리를 백 개나 모았어요. #AcornSeason"},
	{text: "Η θάλασσα σήμερα είναι λάδι. #PondLife"},
}

// firstNames are in the order of users.
var firstNames = []string{
	"Olive", "Hugo", "Bea", "Quinn", "Farah", "Taro", "Pia", "Alma", "Ines", "Lev", "Gita", "Milo",
	"Nuka", "Oni", "Priya", "Rafa", "Sol", "Wren", "Yara", "Zuri", "Caio", "Dot", "Eli", "Juno",
}

var clubLines = []string{
	"Tomorrow's swim leaves from the big rock at dawn. Bring your own fur.",
	"Lane three is closed. Somebody has built in it.",
	"New personal best: across the pond without stopping for a snack.",
	"Reminder that floating counts as attendance.",
	"Whoever left a fish in the changing reeds: thank you.",
}

var partyLines = []string{
	"Hugo must not find out. He stands so still that he hears everything.",
	"I can bring a cake, provided that it may be mostly fish.",
	"We hide in the reeds at six. Try to look like reeds.",
}

var replyLines = []line{
	{text: "This is the content I crawl out of the burrow for."},
	{text: "Can confirm. I was the log."},
	{text: "Same, but slower."},
	{text: "Save some for the rest of the pond."},
	{text: "¡Qué maravilla!"},
	{text: "いいなあ、私も行きたい。"},
	{text: "Tell me more after my nap."},
	{text: "Reading this aloud to the whole nest."},
	{text: "Bold words from somebody within splashing distance."},
	{text: "Agreed with all four paws."},
}

// bios are in the order of users.
var bios = []string{
	"Collects pebbles. Runs the Dawn Swim Club, mostly on her back.", "Standing in water since before it was popular.",
	"Civil engineer. Sometimes just an engineer.", "This is my resting face.", "All ears.", "Not a raccoon.",
	"Holds up to twelve fish at once.", "Never grew up.", "If it is vertical, it is a path.", "You have not seen me.",
	"Usually on the ceiling.", "Out of office, October to April.", "Gets straight to the point.", "Half of several things.",
	"Rolls with it.", "Will trade gossip for anything shiny.", "Replies within the month.", "Thinks in cubes.",
	"Overdressed.", "Sees both sides.", "Everybody's chair.", "Asleep.", "Wears white to the marsh.", "That was mine already.",
}

// emoji are what a like may have. Most have none.
var emoji = []string{"", "", "", "", "", "🔥", "😂", "🐟"}
