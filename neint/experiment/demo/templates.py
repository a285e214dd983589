"""The demo's sentence patterns. A slot is a kind of name, of filler or of number, then any digit."""

# ruff: noqa: E501


def _pairs(table: str) -> list[tuple[str, str]]:
    rows = (row.partition("|") for row in table.strip("\n").split("\n"))
    return [(zh, en) for zh, _, en in rows]


def _words(table: str) -> list[tuple[str, str]]:
    return _pairs(table.replace("; ", "\n"))


TEMPLATES = _pairs("""
{person}{day}在{city}会见了{person2}。|{person} met {person2} in {city} on {day}.
{country}和{country2}签署了一项关于{topic}的协议。|{country} and {country2} signed an agreement on {topic}.
{org}宣布将在{city}开设新的办事处。|{org} announced that it will open a new office in {city}.
{job}{person}说，{topic}是最重要的问题。|{topic} is the most important issue, said {job} {person}.
{person}于{year}年出生在{city}。|{person} was born in {city} in {year}.
从{city}飞往{city2}的航班因{weather}取消。|the flight from {city} to {city2} was cancelled because of {weather}.
{country}去年向{country2}出口了{count}吨{goods}。|{country} exported {count} tonnes of {goods} to {country2} last year.
{person}在{org}工作了{few}年。|{person} worked at {org} for {few} years.
{org}与{org2}正在就{topic}进行谈判。|{org} is in talks with {org2} about {topic}.
{weather}{day}袭击了{city}，造成{count}人受伤。|{weather} hit {city} on {day}, injuring {count} people.
{person}将于{month}访问{country}。|{person} will visit {country} in {month}.
来自{country}的{job}{person}获得了一等奖。|{person}, the {job} from {country}, won first prize.
{goods}在{country}的价格上涨了{few}%。|the price of {goods} in {country} rose by {few}%.
{person}告诉记者，{org}不会改变计划。|{person} told reporters that {org} would not change its plans.
{city}的居民对{topic}感到担忧。|residents of {city} are worried about {topic}.
{country}在{day}的比赛中击败了{country2}。|{country} beat {country2} in the match on {day}.
{org}任命{person}为首席{job}。|{org} appointed {person} as its chief {job}.
{person}和{person2}一起写了一本关于{country}的书。|{person} and {person2} wrote a book about {country} together.
关于{topic}的会议{month}在{city}举行。|the conference on {topic} was held in {city} in {month}.
{person}离开{city}，搬到了{city2}。|{person} left {city} and moved to {city2}.
{org}的报告显示，{country}需要更多的{goods}。|a report by {org} shows that {country} needs more {goods}.
{person}批评了{country}的{topic}政策。|{person} criticised the {topic} policy of {country}.
大约{count}名游客{day}抵达{city}。|about {count} tourists arrived in {city} on {day}.
{person}为什么没有去{city}？|why did {person} not go to {city}?
{org}成立于{year}年，总部位于{city}。|{org} was founded in {year} and is based in {city}.
{person}感谢{person2}对{org}的支持。|{person} thanked {person2} for supporting {org}.
{country}政府计划在{topic}上投入更多资金。|the government of {country} plans to spend more on {topic}.
一艘运载{goods}的船{day}离开了{city}。|a ship carrying {goods} left {city} on {day}.
{person}的女儿在{country}学习{topic}。|the daughter of {person} studies {topic} in {country}.
{country}、{country2}和{country3}都派出了代表。|{country}, {country2} and {country3} all sent delegates.
{org}拒绝对{person}的辞职发表评论。|{org} declined to comment on the resignation of {person}.
“我们必须重视{topic}，”{person}在{city}说。|"We must take {topic} seriously," {person} said in {city}.
警方在{city}附近找到了{person}。|police found {person} near {city}.
连接{city}和{city2}的铁路将于{year}年完工。|the railway linking {city} and {city2} will be finished in {year}.
{person}从{org}借了{count}美元。|{person} borrowed {count} dollars from {org}.
{country}最大的{goods}市场在{city}。|the largest {goods} market of {country} is in {city}.
{weather}使{goods}的产量下降了{few}%。|{weather} cut the output of {goods} by {few}%.
这位{job}从{year}年开始研究{topic}。|the {job} has studied {topic} since {year}.
商店{day}卖完了所有的{goods}。|the shops sold out of {goods} on {day}.
没有人知道{topic}的会议是否会在{month}举行。|nobody knows whether the meeting on {topic} will be held in {month}.
""")

OPENINGS = _pairs("""
据报道，|according to reports,
然而，|however,
与此同时，|meanwhile,
据{org9}称，|according to {org9},
{person9}证实，|{person9} confirmed that
令人意外的是，|surprisingly,
""")

FILLERS = {
    "day": _words(
        "周一|Monday; 周二|Tuesday; 周三|Wednesday; 周四|Thursday; 周五|Friday; 周六|Saturday; 周日|Sunday"
    ),
    "month": _words(
        "一月|January; 二月|February; 三月|March; 四月|April; 五月|May; 六月|June; 七月|July; "
        "八月|August; 九月|September; 十月|October; 十一月|November; 十二月|December"
    ),
    "topic": _words(
        "贸易|trade; 教育|education; 气候变化|climate change; 能源|energy; 农业|agriculture; "
        "旅游|tourism; 公共卫生|public health; 交通|transport; 住房|housing; 就业|employment; "
        "食品安全|food safety; 渔业|fishing; 移民|migration; 环境保护|environmental protection"
    ),
    "goods": _words(
        "大米|rice; 咖啡|coffee; 钢铁|steel; 小麦|wheat; 茶叶|tea; 棉花|cotton; 木材|timber; "
        "水果|fruit; 煤炭|coal; 食糖|sugar; 牛肉|beef; 铜|copper"
    ),
    "job": _words(
        "经济学家|economist; 工程师|engineer; 律师|lawyer; 科学家|scientist; 记者|journalist; "
        "医生|doctor; 设计师|designer; 顾问|adviser"
    ),
    "weather": _words(
        "暴雨|heavy rain; 大雪|heavy snow; 强风|strong wind; 洪水|flooding; 冰雹|hail"
    ),
}
NUMBERS = {"year": (1990, 2024), "count": (20, 99), "few": (2, 19)}
